"""What the fast tagger loses against its teacher."""

from pathlib import Path
from statistics import mean

from benchmarks import sentences
from benchmarks.teaching import f1, predictions, recipe_for, shuffled
from extraction.batches import in_batches
from extraction.tagging import student

LABELLED = 200


def losses(data: Path, quick: bool) -> dict[str, float]:
    """The rest of the training split, without its labels, is the sample of a corpus. The test split is the rest."""
    figures = dict[str, float]()
    for name, (training, test) in sentences.english(data).items():
        training, test = shuffled(training), shuffled(test)[: 200 if quick else None]
        teacher = recipe_for(training).trained_on(labelled := training[:LABELLED])
        sample = next(in_batches((own.text for own in training[LABELLED:]), len, 30_000 if quick else student.MOST))
        fast, agreement = student.taught(teacher, sample, labelled)
        scores = [f1(test, predictions(model, test)) for model in (teacher, fast)]
        figures |= {
            f"{name}_teacher_f1": scores[0],
            f"{name}_f1_loss": scores[0] - scores[1],
            f"{name}_agreement": 100 * agreement,
        }
    return {"sweep_f1_loss": mean(value for name, value in figures.items() if name.endswith("loss"))} | figures
