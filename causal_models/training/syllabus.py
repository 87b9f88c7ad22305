"""How a trained model learns more: short phases that mix users' labels with a replay of what it was trained on."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from causal_models.data.datasets import DATASETS, Datasets
from causal_models.data.held_out import HeldOut, from_dev
from causal_models.inference.scorer import Scorer
from causal_models.nn.precision import best_device
from causal_models.training.phases import Phase, Share
from causal_models.training.pseudo_labels import sentences_to_teach
from causal_models.training.recipes import ENSEMBLE, FINISHING, TEACHERS_SHARE
from causal_models.training.runs import PSEUDO_LABELS

Step = Literal["supcon", "fine_tune", "tag", "distil"]

USERS = "users"  # the data set of feedback and the user's own files


@dataclass(frozen=True, slots=True, kw_only=True)
class Syllabus:
    ensemble: Mapping[Step, Phase]
    fast: Mapping[Step, Phase]
    datasets: Datasets
    unlabelled: Callable[[Scorer], Sequence[str]]  # given the student, the sentences for the teacher to read
    held_out: Callable[[], HeldOut]
    trains_ensemble: Callable[[], bool]
    tolerance: float = 0.0  # F1 points that a candidate may lose and still be promoted


def _refresher(phase: Phase, *, replay: float, epochs: int = 2, users: float = 4) -> Phase:
    """The phase in its own proportions, with `replay` of its data in each epoch, at a fifth of its rates."""
    mix = {name: Share(share.positives * replay, share.negatives * replay) for name, share in phase.mix.items()}
    mix[USERS] = Share(users, users)
    return replace(
        phase,
        mix=mix,
        epochs=epochs,
        stop_early=False,
        learning_rate=phase.learning_rate / 5,
        head_learning_rate=phase.head_learning_rate / 5,
    )


_SUPCON, _CLASSIFYING = ENSEMBLE["classifier"].phases[:2]
_TAGGING = ENSEMBLE["roberta"].phases[-1]
_STATED_HEAD = replace(
    FINISHING,
    mix={name: FINISHING.mix[name] for name in ("stated", "subtle", "open", "wire")},
    head_learning_rate=1e-3,
    batch_size=16,
    frozen_encoder=True,
)

STANDARD = Syllabus(
    ensemble={
        "supcon": _refresher(_SUPCON, replay=0.5, epochs=1, users=1),
        "fine_tune": _refresher(_CLASSIFYING, replay=0.5),
        "tag": _refresher(_TAGGING, replay=0.5),
    },
    fast={
        "supcon": _refresher(
            replace(_SUPCON, learning_rate=FINISHING.learning_rate / 3), replay=0.1, epochs=1, users=1
        ),
        "fine_tune": _refresher(FINISHING, replay=0.15),  # SupCon has moved the encoder that all the heads share
        # Under a frozen encoder the head alone must learn the lesson, so it keeps its first rate.
        "tag": replace(
            _refresher(_STATED_HEAD, replay=0.08, epochs=4), head_learning_rate=_STATED_HEAD.head_learning_rate
        ),
        "distil": _refresher(FINISHING.adding(PSEUDO_LABELS, TEACHERS_SHARE), replay=0.5),
    },
    datasets=DATASETS,
    unlabelled=lambda student: sentences_to_teach((), student),
    held_out=from_dev,
    trains_ensemble=lambda: best_device().type == "cuda",
)
