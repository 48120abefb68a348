import codecs
import json
import random
import subprocess

import pytest
import yaml

from tests.support.fleet import NEW, OLD, Node, cluster, md, mp
from tests.support.mangle import mangled
from tests.support.plugin import PLUGIN, in_process

OBJECTS = cluster(md(nodes=[OLD, NEW]), version=NEW)
YAML = yaml.safe_dump_all(OBJECTS)
JSON = json.dumps({"kind": "List", "items": OBJECTS}, indent=2)
BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40))


@pytest.fixture
def read(tmp_path):
    def read(data):
        path = tmp_path / "saved"
        path.write_bytes(data if isinstance(data, bytes) else data.encode())
        return in_process("status", "-o", "json", "-f", path)

    return read


@pytest.mark.parametrize("text", [YAML, JSON], ids=["yaml", "json"])
@pytest.mark.parametrize(
    "encode",
    [
        lambda text: codecs.BOM_UTF8 + text.encode(),
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    ],
    ids=["bom", "crlf", "powershell"],
)
def test_files_saved_on_windows_read_the_same(read, text, encode):
    assert read(encode(text)).json == read(JSON).json


@pytest.mark.parametrize(
    "text",
    [
        json.dumps(OBJECTS),
        "\n".join(map(json.dumps, OBJECTS)),
        "\n---\n".join(map(json.dumps, OBJECTS)),
        f"---\n#\n---\n{YAML}---\n{YAML}---\napiVersion: v1\nkind: Secret\ndata: {{a: =}}\n",
        YAML.replace("'2026-01-01T00:00:00Z'", "2026-01-01T00:00:00Z"),
    ],
    ids=["array", "stream", "json documents", "other things", "bare timestamps"],
)
def test_every_layout_reads_the_same(read, text):
    assert read(text).json == read(JSON).json


def test_a_folder_is_read_to_its_depth(tmp_path, read):
    (tmp_path / "repo/deep").mkdir(parents=True)
    (tmp_path / "repo/cluster.yml").write_text(yaml.safe_dump(OBJECTS[0]))
    (tmp_path / "repo/deep/rest.json").write_text(json.dumps(OBJECTS[1:]))
    (tmp_path / "repo/README.md").write_text("[not: yaml")
    (tmp_path / "repo/deep/loop").symlink_to(tmp_path / "repo")
    assert in_process("status", "-o", "json", "-f", tmp_path / "repo").json == read(JSON).json


def test_standard_input_is_read(read):
    command = [PLUGIN, "status", "-o", "json", "-f", "-"]
    done = subprocess.run(command, input=YAML, text=True, capture_output=True, check=True)
    assert json.loads(done.stdout) == read(JSON).json


@pytest.mark.parametrize(
    ("data", "words"),
    [
        ("a: b\npassword: hunter2: c\n", "saved:2: cannot be read"),
        (b"\x89PNG\x00\x00", "not UTF-8"),
        ("a: !!int hunter2", "does not fit its type"),
        ("just words", "no Cluster API objects"),
        ("", "no Cluster API objects"),
        (YAML.replace("---\n", ""), "'apiVersion' is repeated"),
        (BOMB, "aliases expand"),
        ("&a [*a]", "aliases expand"),
        ("a: " + "[" * 200, "100 levels"),
        ("[" * 200_000, "nested too deeply"),
        (YAML + "---\n" + YAML.replace(NEW, OLD), "Cluster/prod is in"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_file_gets_one_line_without_its_content(read, data, words):
    result = read(data)
    result.failed(1, words)
    assert "hunter2" not in result.err


def test_a_missing_file_is_named(tmp_path):
    in_process("status", "-f", tmp_path / "gone.yaml").failed(1, "gone.yaml", "No such file")


def test_a_file_past_the_size_limit_is_refused(tmp_path):
    with (tmp_path / "huge").open("wb") as huge:
        huge.truncate(2**30)
    in_process("status", "-f", tmp_path / "huge").failed(1, "512 MiB")


@pytest.mark.parametrize("api", ["v1beta2", "v1beta1"])
def test_no_malformed_field_crashes_status(offline, api):
    chance, objects = (
        random.Random(7),
        cluster(md(pin=OLD, nodes=[OLD, Node(OLD, None)]), mp(), version=NEW, api=api),
    )
    for _ in range(300):
        words = chance.choice([["status", "-o=wide"], ["status", "-o=json"], ["explain"]])
        result = offline(mangled(objects, chance), *words)
        assert result.code == 0 or "spelled just so" in result.err, result.err


@pytest.mark.parametrize(
    "heading",
    [
        "apiVersion: cluster.x-k8s.io/v1beta2\nkind: cluster",
        "apiversion: cluster.x-k8s.io/v1beta2\nkind: Cluster",
        "apiVersion: cluster.x-k8s.io/v1beta2\nKind: Cluster",
        "apiVersion: cluster.x-k8s.io\nkind: Cluster",
        "kind: Cluster",
    ],
)
def test_a_misspelt_object_is_not_passed_over(save, tmp_path, heading):
    (tmp_path / "typo.yaml").write_text(f"{heading}\nmetadata: {{name: other}}")
    result = in_process("check", "--local", "-f", save(cluster()), "-f", tmp_path / "typo.yaml")
    result.failed(1, "typo.yaml", "kind: Cluster")
