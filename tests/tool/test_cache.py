"""`lanewise cache` shows and clears the cache."""


def test_shows_and_clears_only_its_own_entries(tool, tmp_path):
    tool.env["LANEWISE_CACHE_DIR"] = str(tmp_path)
    assert tool.report("cache")["entries"] == 0
    source = tmp_path / "k.cl"
    source.write_text("kernel void k(global int *a) { *a = 1; }")
    assert tool.run("compile", source).returncode == 0
    files = list((tmp_path / "kernels").iterdir())
    shown = tool.report("cache")
    assert shown["entries"] == len(files) > 0
    assert shown["bytes"] >= sum(file.stat().st_size for file in files)
    assert f"Entries:   {len(files)}\n" in tool.run("cache").stdout

    assert tool.report("cache", "clear")["removed"] == len(files)
    assert [file for file in tmp_path.rglob("*") if file.is_file()] == [source]


def test_an_unusable_cache_and_an_unknown_action(tool):
    tool.env["LANEWISE_CACHE_DIR"] = "/dev/null/cache"
    result = tool.run("cache")
    assert result.returncode == 1
    assert "cannot be used: " in result.stderr
    assert tool.run("cache", "purge").returncode == 2
