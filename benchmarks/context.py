"""The context model against the paper's: curated models, thinned soil samples, and CPU time.

python -m benchmarks.context DATA
"""

import sys
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.spatial.distance import pdist
from scipy.stats import mannwhitneyu

from benchmarks.exact import cohort, seconds
from pathloom.analysis.abundance.genes import Genes
from pathloom.analysis.reactions.detection import absence
from pathloom.analysis.reactions.inference import marginals
from pathloom.analysis.reactions.probabilities import ReactionAnalysis
from pathloom.analysis.reactions.traits import OVERVIEW
from pathloom.model.arrays import Flags, Floats
from pathloom.model.options import Model, ReactionOptions, StudySettings
from pathloom.model.reference import PATHWAY_REACTIONS, Kind, Reference
from pathloom.model.samples import Sample
from pathloom.model.units import Unit
from pathloom.workflow.reference import current_reference
from scripts.fit_context import Organism, blank, fit, read_organisms

FOLDS = 5
COHORTS = {
    "soil_deforestation": Unit.READS,
    "multihabitat_humann2": Unit.RPK,
    "gut_crc_vogtmann": Unit.RELATIVE,
    "emobon_marine": Unit.RPK,
}


def auc(probability: Floats, truth: Flags) -> float:
    """Ties count half, and probabilities that differ only by rounding are ties."""
    inside, outside = probability[truth].round(12), probability[~truth].round(12)
    return float(mannwhitneyu(inside, outside).statistic / (len(inside) * len(outside)))


def aucs(organisms: Sequence[Organism], found: Sequence[Floats]) -> pd.Series[float]:
    return pd.Series({o.name: auc(p, o.truth) for o, p in zip(organisms, found, strict=True)})


def left_out(
    organisms: Sequence[Organism], start: Mapping[str, float], hidden: Sequence[int] = ()
) -> list[Floats]:
    """Each organism's probabilities under weights fitted to the others."""
    return [
        held.predict(fit([each for each in organisms if each is not held], start, hidden=hidden))
        for held in organisms
    ]


def pathways_left_out(organisms: Sequence[Organism], reference: Reference) -> list[Floats]:
    """The same, with the fit also blind to every reaction of the predicted reaction's map.

    A reaction on several maps goes with the first, and those on none form one more map.
    """
    is_single = (reference.nodes[Kind.PATHWAY]["subcategory"] != OVERVIEW).to_numpy()
    drawn = reference.links[PATHWAY_REACTIONS][is_single].toarray() > 0
    drawn = np.vstack([drawn, ~drawn.any(axis=0)])
    map_fold = np.random.default_rng(0).permutation(len(drawn)) % FOLDS
    reaction_fold = map_fold[drawn.argmax(axis=0)]
    found = [np.empty(len(each.scored)) for each in organisms]
    for fold in range(FOLDS):
        hidden = np.flatnonzero(drawn[map_fold == fold].any(axis=0)).tolist()
        predicted = left_out(organisms, blank(organisms), hidden)
        for each, whole, part in zip(organisms, found, predicted, strict=True):
            np.copyto(whole, part, where=reaction_fold[each.scored] == fold)
    return found


def calibration(probability: Floats, truth: Flags) -> pd.DataFrame:
    table = pd.DataFrame({"predicted": probability, "curated": truth})
    bins = table.groupby(pd.cut(table["predicted"], np.linspace(0, 1, 6).tolist()), observed=True)
    return bins.mean().assign(reactions=bins.size())


def on_curated_models(folder: Path, reference: Reference) -> None:
    organisms = read_organisms(folder, reference)
    found = {
        "jiao2013": [each.solve(each.paper) for each in organisms],
        "context": left_out(organisms, blank(organisms)),
        "context, pathways left out": pathways_left_out(organisms, reference),
    }
    table = pd.DataFrame({name: aucs(organisms, each) for name, each in found.items()})
    table.loc["mean"] = table.mean()
    print(f"AUC on an organism left out of the fit (target 0.85)\n{table.round(3)}")

    truth = np.concatenate([each.truth for each in organisms])
    for model in Model:
        pooled = np.concatenate(found[model])
        print(f"\nCalibration of {model}: Brier score {np.mean((pooled - truth) ** 2):.3f}")
        print(calibration(pooled, truth).round(2))
    forced = np.concatenate([each.curated[each.forced] for each in organisms])
    print(f"Forced reactions, 1 in both models: {forced.mean():.2f} of {len(forced)} are curated")

    print("\nAUC that each term adds to the others")
    weights, whole = fit(organisms, blank(organisms)), table["context"].iloc[-1]
    for term in weights:
        others = {name: weight for name, weight in weights.items() if name != term}
        print(f"{term:22}{whole - aucs(organisms, left_out(organisms, others)).mean():+.3f}")


def thinned(sample: Sample, rng: np.random.Generator) -> Sample:
    """Each read is kept with a chance of a tenth."""
    reads = rng.binomial(sample.values.astype(np.int64), 0.1).astype(float)
    return replace(sample, ids=sample.ids[reads > 0], values=reads[reads > 0])


def thinning_ratio(analysis: ReactionAnalysis, samples: Sequence[Sample]) -> float:
    """The mean Euclidean distance to the thinned sample, over that between different samples."""
    rng = np.random.default_rng(0)

    def table(some: Sequence[Sample]) -> Floats:
        problems = map(analysis.problem, some)
        return np.array([marginals(p, rng, chains=analysis.options).probability for p in problems])

    whole, thin = table(samples), table([thinned(sample, rng) for sample in samples])
    return float(np.linalg.norm(whole - thin, axis=1).mean() / pdist(whole).mean())


def on_thinned_soil(samples: Sequence[Sample], genes: Genes) -> None:
    paper = thinning_ratio(ReactionAnalysis(genes, ReactionOptions(model=Model.JIAO2013)), samples)
    print(f"\nThinning ratio on soil: jiao2013 {paper:.3f}; context (target {paper / 2:.3f}):")
    for share in (0, 1e-5, ReactionOptions.stray_share, 1e-4):
        options = ReactionOptions(model=Model.CONTEXT, stray_share=share)
        ratio = thinning_ratio(ReactionAnalysis(genes, options), samples)
        doubted = np.mean([np.mean(absence(sample, share) > 0.5) for sample in samples])
        print(f"stray share {share:g}: {ratio:.3f}; {doubted:.0%} of KOs likelier absent than not")


def costs(samples: Sequence[Sample], genes: Genes) -> dict[str, float]:
    """For the whole analysis of a sample, context and checksum included."""
    row = {}
    for model in Model:
        analysis = ReactionAnalysis(genes, ReactionOptions(model=model))
        row[f"{model} ms"] = 1e3 * min(seconds(analysis, samples) for _ in range(2))
        sampled = [analysis(sample).summary["reactions_sampled"] for sample in samples]
        row[f"{model} exact"] = sampled.count(0) / len(samples)
    return row | {"ratio": row["context ms"] / row["jiao2013 ms"]}


def main(data: Path) -> None:
    genes = Genes.of(current_reference(None), StudySettings())
    cohorts = {name: cohort(data / "cohorts" / name, unit) for name, unit in COHORTS.items()}
    on_curated_models(data / "models", genes.reference)
    on_thinned_soil(cohorts["soil_deforestation"], genes)
    table = pd.DataFrame({name: costs(samples, genes) for name, samples in cohorts.items()}).T
    print("\nTime a sample (target ratio 3), and the share of samples solved exactly")
    print(table.round(2).to_string())


if __name__ == "__main__":
    main(Path(sys.argv[1]))
