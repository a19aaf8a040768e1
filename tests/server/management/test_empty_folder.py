import pytest
from click.testing import CliRunner

from server.cli import cli


@pytest.mark.parametrize(("files", "answer"), [([], "n\n"), ([], ""), (["notes.txt"], "y\n")])
def test_serve_makes_no_project_without_consent_or_among_other_files(tmp_path, files, answer):
    for name in files:
        (tmp_path / name).touch()
    result = CliRunner().invoke(cli, ["-C", str(tmp_path), "serve", "--port", "0"], answer)
    assert result.exit_code == 1 and "has no brat-assist.toml" in result.stderr
    assert [path.name for path in tmp_path.iterdir()] == files
