"""Patel's t-SNE picture: CNC dev sentences as the classifier's encoder places them."""

from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from sklearn.manifold import TSNE

from causal_models.data.datasets import cnc_examples
from causal_models.folder import ModelFolder
from causal_models.nn.storage import open_network
from causal_models.nn.torch_scorer import TorchScorer


def draw_embeddings(folder: ModelFolder, path: Path) -> None:
    examples = cnc_examples("dev")
    classifier = TorchScorer(open_network(folder, next(iter(folder.manifest.networks))))
    points = TSNE(metric="cosine", random_state=0).fit_transform(classifier.embed([one.text for one in examples]))
    causal = np.array([example.classes["cnc"] for example in examples])
    figure = Figure(figsize=(5.5, 4), layout="tight")
    axes = figure.subplots(subplot_kw={"xticks": [], "yticks": [], "title": f"CNC dev, as {folder.name} embeds it"})
    axes.scatter(points[causal, 0], points[causal, 1], s=14, marker="o", label="causal")
    axes.scatter(points[~causal, 0], points[~causal, 1], s=14, marker="x", label="not causal")
    axes.legend()
    figure.savefig(path, dpi=110)
