// Moving between pages. A reload of Airflow makes a new frame and forgets the old one's history, so in a frame each step
// goes into Airflow's own history. Airflow then keeps its address bar and the frame in step, in both directions.

import { root } from "./server.js";

const airflow = window.frameElement && window.parent;
const scrollKey = () => `scroll ${location.pathname}${location.search}`;

function addStep() {
  sessionStorage.setItem(scrollKey(), scrollY);
  airflow.history.pushState(airflow.history.state, "");
}

export function visit(address) {
  const url = new URL(address, location);
  if (!airflow) return location.assign(url);
  if (url.href !== location.href) addStep();
  sessionStorage.removeItem(`scroll ${url.pathname}${url.search}`);
  location.replace(url);
}

// Changes the address of the page that is open.
export function moveTo(url) {
  if (url.href === location.href) return;
  if (!airflow) return history.pushState(null, "", url);
  addStep();
  history.replaceState(null, "", url);
  window.frameElement.dispatchEvent(new Event("load")); // on which Airflow copies the address
}

export function follow(event, link) {
  if (link.hash && link.getAttribute("href") === link.hash) {
    document.querySelector(link.hash).scrollIntoView();
  } else if (link.target === "_blank") {
    window.top.open(link.href, "_blank", "noreferrer"); // a frame in Airflow cannot open tabs, but its page can
  } else if (link.pathname.startsWith(`${root}/`) && link.target !== "_top") {
    visit(link.href);
  } else {
    window.top.open(link.href, "_self");
  }
  event.preventDefault();
}

if (airflow) {
  airflow.document.title = document.title;
  window.addEventListener("pagehide", () => (airflow.document.title = "Airflow"));
  if (sessionStorage.getItem(scrollKey())) scrollTo(0, Number(sessionStorage.getItem(scrollKey())));
} else {
  window.addEventListener("popstate", () => location.reload());
}
