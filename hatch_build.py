"""Gives the build its extras, less what would need a compiler on the machine that is installing."""

from typing import Any

from hatchling.metadata.plugin.interface import MetadataHookInterface
from packaging import tags
from packaging.requirements import Requirement


class Extras(MetadataHookInterface):
    def update(self, metadata: dict[str, Any]) -> None:
        is_musl = any(each.startswith("musllinux") for each in tags.platform_tags())
        left_out = self.config["no-wheel-for-musl"] if is_musl else []
        metadata["optional-dependencies"] = {
            extra: [each for each in needed if Requirement(each).name not in left_out]
            for extra, needed in self.config["extras"].items()
        }
