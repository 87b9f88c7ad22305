// Follows Airflow's light or dark mode. Outside Airflow's frame, the browser's preference applies.

if (window.frameElement) {
  const airflow = window.parent.document.documentElement;
  const follow = () => {
    document.documentElement.style.colorScheme = airflow.classList.contains("dark") ? "dark" : "light";
  };
  new MutationObserver(follow).observe(airflow, { attributeFilter: ["class"] });
  follow();
}
