import io
import os
import subprocess
import sys

from explorer.cli.main import main

NAMES = "größe,温度,kind\n-1,2,Ж\n-2,1,Ж\n5,6,é\n6,5,é\n"


def test_a_pipe_gets_utf_8_whatever_its_code_page(tmp_path, monkeypatch):
    (tmp_path / "t.csv").write_text(NAMES, encoding="utf-8")
    out, err = (io.TextIOWrapper(io.BytesIO(), "cp1252", write_through=True) for _ in range(2))
    monkeypatch.delenv("PYTHONIOENCODING", raising=False)
    monkeypatch.setattr(sys, "stdout", out)
    monkeypatch.setattr(sys, "stderr", err)
    assert main(["explain", str(tmp_path / "t.csv"), "--k", "1", "--at=0,0"]) == 0
    assert {"−", "Ж", "温"} <= set(out.buffer.getvalue().decode("utf-8"))
    assert main(["describe", "温度.csv"]) == 2
    assert "温度.csv" in err.buffer.getvalue().decode("utf-8")


def test_an_encoding_that_the_user_asks_for_is_kept(tmp_path):
    (tmp_path / "t.csv").write_text(NAMES, encoding="utf-8")
    code = "import sys; from explorer.cli.main import main; sys.exit(main())"
    printed = subprocess.check_output(
        [sys.executable, "-c", code, "describe", tmp_path / "t.csv"],
        env=os.environ | {"PYTHONIOENCODING": "cp1252"},
        timeout=120,
    )
    assert b"gr\xf6\xdfe" in printed
    assert rb"\u6e29" in printed
