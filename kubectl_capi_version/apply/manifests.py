"""Making a plan's writes in the manifests that the objects come from."""

import copy
import difflib
import shutil
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import Any

from kubectl_capi_version.apply.yaml_text import Splice, Uneditable, YamlText, spliced
from kubectl_capi_version.model.errors import Failure
from kubectl_capi_version.model.objects import Key, Raw
from kubectl_capi_version.model.paths import Item, real_differences, spell, value_at
from kubectl_capi_version.model.paths import Path as FieldPath
from kubectl_capi_version.model.plan import Create, Edit, Write
from kubectl_capi_version.schema.api_versions import path_in
from kubectl_capi_version.schema.fields import UNRENDERED
from kubectl_capi_version.schema.patches import make_patch
from kubectl_capi_version.sources.documents import maps_in, parse
from kubectl_capi_version.sources.repository import Manifest, ManifestFile, NotEditable, Repository

_BOM = "\ufeff"


class Commit:
    """Edits to several files, none of which is written until all are known to be right."""

    def __init__(self, repository: Repository) -> None:
        self._repository = repository
        self._text = cache(lambda file: YamlText(file.text.removeprefix(_BOM)))
        self._splices: defaultdict[ManifestFile, list[Splice]] = defaultdict(list)
        self._expected: defaultdict[ManifestFile, list[Raw]] = defaultdict(list)
        self._made: dict[tuple[ManifestFile, FieldPath, str], Write] = {}

    def add(self, writes: Iterable[Write]) -> None:
        """Add all of one cluster's writes, or none."""
        prepared = [each for write in writes for each in self._prepare(write)]
        for manifest, write, raw, splices in prepared:
            self._made[manifest.file, manifest.path, write.key.name] = write
            self._splices[manifest.file] += splices
            self._expected[manifest.file].append(raw)

    def diff(self) -> Iterator[str]:
        """The changes, with what may be secret hidden."""
        for file, new in self._results().items():
            old_lines, new_lines = (
                each.without_secrets().splitlines() for each in (self._text(file), YamlText(new))
            )
            yield from difflib.unified_diff(old_lines, new_lines, file.name, file.name, lineterm="")

    def write(self) -> list[str]:
        results = self._results()
        written: list[str] = []
        for file, new in results.items():
            try:
                _replace(file, (_BOM if file.text.startswith(_BOM) else "") + new)
            except OSError as error:
                raise Failure(
                    f"cannot write {file.name}: {error.strerror or error}; written: "
                    f"{', '.join(written) or 'nothing'}"
                ) from None
            written.append(file.name)
        return written

    def _prepare(self, write: Write) -> Iterator[tuple[Manifest, Write, Raw, list[Splice]]]:
        if isinstance(write, Create) and self._repository.has(write.key):
            return
        manifest = self._repository.find(write.original if isinstance(write, Create) else write.key)
        name = manifest.file.name
        if other := self._made.get((manifest.file, manifest.path, write.key.name)):
            if isinstance(write, Create):
                return  # another cluster has asked for the same copy
            raise NotEditable(f"{name} also stands for {other.key} in {other.key.namespace}")
        values = dict(_value(manifest, write.key, edit) for edit in write.edits)
        try:
            if isinstance(write, Create):
                yield manifest, write, *self._copy(manifest, write, values)
            elif (raw := _edited(manifest.raw, values)) != manifest.raw:
                text = self._text(manifest.file)
                splices = text.edits(text.node_at(manifest.path), manifest.raw, raw)
                yield manifest, write, raw, list(splices)
        except Uneditable as error:
            raise NotEditable(f"{name}: {error}") from None

    def _copy(
        self, manifest: Manifest, write: Create, values: dict[FieldPath, Any]
    ) -> tuple[Raw, list[Splice]]:
        """A new document right after the original's, in its style and with its comments."""
        raw = _edited(manifest.raw, values | {("metadata", "name"): write.key.name})
        text = self._text(manifest.file)
        node = text.node_at(manifest.path)
        if len(manifest.path) > 1 or node.flow_style:
            raise Uneditable(f"{write.original} is not a YAML document of its own")
        comparable = raw["apiVersion"] == write.object["apiVersion"]
        given = real_differences(write.object["spec"], raw.get("spec")) if comparable else {}
        if unlike := [path for path, value in given.items() if value is not None]:
            raise Uneditable(
                f"{spell(('spec', *unlike[0]))} is not as it is in the live {write.original}"
            )
        start, end = text.span(node)
        moved = (
            Splice(first - start, last - start, new)
            for first, last, new in text.edits(node, manifest.raw, raw)
        )
        document = spliced(text.text[start:end], moved)
        return raw, [Splice(end, end, f"{text.newline}---{text.newline}{document}")]

    def _results(self) -> dict[ManifestFile, str]:
        """Each file's new text, read back to see that it holds what was meant."""
        results = {
            file: spliced(self._text(file).text, each) for file, each in self._splices.items()
        }
        for file, new in results.items():
            found = [raw for _, raw in maps_in(parse(new.encode(), file.name)[0])]
            if not all(raw in found for raw in self._expected[file]):
                raise NotEditable(f"{file.name} is laid out in a way that cannot be edited safely")
        return results


def _value(manifest: Manifest, key: Key, edit: Edit) -> tuple[FieldPath, Any]:
    """An edit in the manifest's own API version, if the manifest is where the value comes from."""
    path, name = path_in(manifest.raw, key, edit.path), manifest.file.name
    found = value_at(manifest.raw, path)
    # An entry of a list must be there already, except that a variable may be added.
    listed = (at for at, step in enumerate(path) if isinstance(step, Item))
    entry = next((path[: at + 1] for at in listed if path[at - 1] != "variables"), ())
    if isinstance(found, str) and found != edit.new and UNRENDERED.search(found):
        raise NotEditable(f"{name}: {spell(path)} comes from a template")
    same = found in (edit.old, edit.new) or f"v{found}" in (edit.old, edit.new)
    if not same or value_at(manifest.raw, entry) is None:
        raise NotEditable(
            f"{name}: {spell(path)} is not as it is live, so an overlay sets it, the checkout is "
            "stale, or a live edit was never committed"
        )
    return path, edit.new


def _edited(raw: Raw, values: dict[FieldPath, Any]) -> Raw:
    named = raw | {"metadata": {"namespace": "", **raw["metadata"]}}
    edited = copy.deepcopy(make_patch(named, values)[1])
    if "namespace" not in raw["metadata"]:
        del edited["metadata"]["namespace"]
    return edited


def _replace(file: ManifestFile, text: str) -> None:
    target = Path(file.name).resolve()
    if target.read_bytes() != file.data:
        raise OSError("it has changed since it was read")
    with tempfile.TemporaryDirectory(dir=target.parent, prefix=".") as folder:
        draft = Path(folder, target.name)
        draft.write_bytes(text.encode(file.encoding))
        shutil.copymode(target, draft)
        draft.replace(target)
