import numpy as np
import pytest
from scipy.sparse import csr_array

torch = pytest.importorskip("torch")

from projector.paper.experiment import System, cross_validate  # noqa: E402
from projector.paper.measure import OTHER  # noqa: E402
from projector.paper.network import PADDING, Networks  # noqa: E402
from tests.projector.corpora import read_paper_tokens  # noqa: E402

RANDOM = np.random.default_rng(0)
DENSE = (RANDOM.random((20, 30)) * (RANDOM.random((20, 30)) < 0.15)).astype(np.float32)


def plain_scores(weights, words):
    """One run on one phrase, word by word, on dense signatures."""
    state, scores = torch.zeros(1, 640), []
    for signature in torch.from_numpy(DENSE[words]):
        feedback = state @ weights["feedback"] if "feedback" in weights else 0
        state = torch.sigmoid(signature @ weights["first"] + weights["first bias"] + feedback)
        hidden = torch.sigmoid(state @ weights["second"] + weights["second bias"])
        scores.append(hidden @ weights["last"] + weights["last bias"])
    return torch.cat(scores)


@pytest.mark.parametrize("recurrent", [False, True])
def test_sparse_batched_training_equals_plain_rmsprop_on_each_run(recurrent):
    networks = Networks(30, 3, runs=2, recurrent=recurrent)
    weights = {name: weight[1].clone().requires_grad_() for name, weight in networks.weights.items()}
    mean_squares = {name: torch.zeros_like(weight) for name, weight in weights.items()}
    random = np.random.default_rng(1)
    for _ in range(8):
        words, labels = random.integers(20, size=(2, 2, 3)), random.integers(3, size=(2, 2, 3))
        words[:, 1, 2] = labels[:, 1, 2] = PADDING
        networks.step(csr_array(DENSE), words, labels)
        scores = torch.cat([plain_scores(weights, words[1, 0]), plain_scores(weights, words[1, 1, :2])])
        loss = torch.nn.functional.cross_entropy(scores, torch.from_numpy(labels[1].ravel()[:5]))
        for name, gradient in zip(weights, torch.autograd.grad(loss, list(weights.values())), strict=True):
            mean_squares[name] = 0.9 * mean_squares[name] + 0.1 * gradient**2
            weights[name].data -= 1e-3 * gradient / (mean_squares[name].sqrt() + 1e-7)
    for name, weight in weights.items():
        assert (networks.weights[name][1] - weight).abs().mean() < 1e-6, name
    ours = networks.log_probabilities(csr_array(DENSE), words)[1, 0]
    assert ours == pytest.approx(plain_scores(weights, words[1, 0]).log_softmax(1).detach().numpy(), abs=1e-3)


def test_run_without_labels_stands_still():
    networks = Networks(30, 3, runs=2)
    before = networks.weights["last"].clone()
    networks.train_epoch(csr_array(DENSE), np.array([[[1]], [[1]]]), np.array([[[PADDING]], [[2]]]))
    assert [torch.equal(*pair) for pair in zip(before, networks.weights["last"], strict=True)] == [True, False]


def test_target_labels_do_not_change_what_is_learnt():
    source = [[(name, "Person")] for name in ("Paul", "Saul")] * 3 + [[("he", OTHER), ("went", OTHER)]] * 6
    system = System("side", "natural")
    results = [
        cross_validate(
            source, [[("Palo", kind)]] * 6 + [[("nye", OTHER)]] * 6, system, carry_over=True, runs=2, folds=2
        )
        for kind in ("Person", OTHER)
    ]
    assert results[0].shape == (2, 3, 3)
    assert np.array_equal(results[0][:, :2], results[1][:, :2])
    assert results[0][:, 2, 2].min() > 0 == results[1][:, 2, 2].max()


def test_papers_best_system_comes_near_its_published_figure(corpora):
    source, target = (
        read_paper_tokens(corpora / f"ewondo-bible-paper-tokens/corpus-{side}.txt") for side in ("en", "ewo")
    )
    assert len(source) == len(target) == 210
    [[_, _, (_, _, f1)]] = cross_validate(source, target, System("side", "natural"), carry_over=True, runs=1, folds=5)
    assert f1 == pytest.approx(71.23, abs=6)
