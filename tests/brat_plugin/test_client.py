"""Patching Brat's client as it is served."""

import pytest

from brat_plugin.client import apply_patches, check_patches
from brat_plugin.host.process import brat_root
from ner.errors import UserError


def test_every_patch_matches_the_installed_brat():
    check_patches(brat_root(None))


def test_a_patch_that_no_longer_matches_is_refused_with_its_file():
    path = "client/src/util.js"
    script = (brat_root(None) / path).read_text("utf-8")
    assert apply_patches(path, script) != script
    with pytest.raises(UserError, match=f"not supported: its {path} has nothing that matches var escapeHTML"):
        apply_patches(path, script.replace("var escapeHTML =", "const escapeHTML ="))
