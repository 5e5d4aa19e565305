import numpy as np

import tienlen_sim as tl


def test_tuning_does_not_depend_on_which_eigenvectors_a_library_chooses(monkeypatch):
    def tuned():
        only = "single,pair,triple,run,bomb,two"
        run = tl.tune(
            "planner", against="greedy", only=only, generations=3, games=900, seed=1, workers=1
        )
        return run.searched

    def backwards(matrix, eigh=np.linalg.eigh):
        """As good an answer, by another order of sums."""
        values, vectors = eigh(matrix[::-1, ::-1])
        return values, -vectors[::-1]

    usual = tuned()
    monkeypatch.setattr(np.linalg, "eigh", backwards)
    assert tuned() == usual
    assert any(start != end for start, end in usual.values())
