"""Who applies an object from Git, and so may undo a live edit of it."""

from collections.abc import Callable
from dataclasses import dataclass, field

from kubectl_capi_version.model.objects import Raw
from kubectl_capi_version.model.paths import Path


@dataclass(frozen=True, slots=True)
class Owner:
    tool: str
    name: str  # of the application, release or Kustomization, where the object says
    syncs: bool  # False where all that is known is that someone ran `kubectl apply`
    reverts: bool  # at every sync for certain, and not only where it is set to
    manifest: Raw | None = field(compare=False)  # the one that it last applied, if that is kept
    # Whether its manifest has a field: None where nothing shows that.
    declares: Callable[[Path], bool | None] = field(compare=False)
    # Whether a field that others added to a list's entry outlives a sync.
    leaves: Callable[[Path], bool] = field(compare=False)

    @property
    def next_time(self) -> str:
        return "sync" if self.syncs else "run"

    def __str__(self) -> str:
        return f"{self.tool} {self.name}".strip()
