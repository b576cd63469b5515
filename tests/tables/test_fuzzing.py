import pytest

from tests.tables.fuzzing import COMPILED_FORMATS, TEXT_FORMATS, check, valid_files


@pytest.fixture(scope="module")
def files():
    return valid_files()


@pytest.mark.parametrize("name", TEXT_FORMATS)
def test_a_damaged_text_is_read_or_refused_in_one_line(files, tmp_path, name):
    outcomes = {check(seed, files[name], tmp_path / "file") for seed in range(200)}
    assert outcomes == {"read", "refused"}


@pytest.mark.parametrize("name", COMPILED_FORMATS)
def test_a_damaged_binary_file_is_read_or_refused_in_one_line(files, tmp_path, name):
    """Few cases, since each starts a process."""
    assert "refused" in {check(seed, files[name], tmp_path / "file") for seed in range(5)}
