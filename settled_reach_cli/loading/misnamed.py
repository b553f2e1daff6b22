"""Files that are plainly meant for sr, but have a name or a place under which it does not read them.

A name only says which files to look into. What one holds decides, since a game has YAML and .po files of its own.
"""

import posixpath
import re
from collections.abc import Mapping
from dataclasses import replace

from settled_reach_cli.loading.config import is_excluded, is_in_story, is_wanted, language_of, translation_path
from settled_reach_cli.loading.read.file import Unreadable, read_file
from settled_reach_cli.loading.read.placeholders import unopened
from settled_reach_cli.loading.schema import SECTIONS, config_validator
from settled_reach_cli.loading.translations import is_our_translation
from settled_reach_cli.loading.yaml import patterns
from settled_reach_cli.loading.yaml.cached_file import decode
from settled_reach_cli.model.config import CONFIG_FILE, VOICE_LOCK, Config
from settled_reach_cli.model.problems import Problem
from settled_reach_cli.model.project import Project
from settled_reach_cli.model.source import SourceFile, Span

# `.yaml` or `.yml`, a slip for one, or one to which an editor has added its own. A backup's ending is none of these.
_ENDING = r"[.,_ ](?:ya?ml|yaaml|yamll|yalm|ymal|yam|yal)(?:\.(?:txt|ya?ml))?[. ]*"
_LIKE_YAML = re.compile(rf"(.*?){_ENDING}", re.I | re.S)
_LIKE_SETTINGS = re.compile(rf"[._]?sr(?:[._-]?(?:config|settings)|rc)?(?:{_ENDING}|\.txt)", re.I)
PRODUCTION = "production"  # the section of a placeholder for a translation or voice.lock
_RULE = "schema"  # not `unrecognised-file`, which a team with other YAML may well turn off
_OR_EXCLUDE = "If it is not for sr, add it to `exclude` in sr.yaml."


def is_named_like_yaml(name: str) -> bool:
    return bool(_LIKE_YAML.fullmatch(name))


def is_named_like_settings(path: str) -> bool:
    return path != CONFIG_FILE and bool(_LIKE_SETTINGS.fullmatch(posixpath.basename(path)))


def is_near_miss(path: str, config: Config) -> bool:
    """Return whether sr does not read this path as it is, but should look into it."""
    if path == CONFIG_FILE or is_wanted(path, config):
        return False
    named = _LIKE_YAML.fullmatch(path)
    if named and is_in_story(path, config):
        return True
    is_at_top = "/" not in path and (is_named_like_settings(path) or bool(named and named[1].lower() in SECTIONS))
    return is_at_top and not is_excluded(path, config)


def misnamed(path: str, data: bytes | Unreadable, config: Config) -> Unreadable | None:
    """Return the fault, if these are settings or content that sr would otherwise pass over."""
    if not isinstance(data, bytes):
        return None
    may_be_settings = is_named_like_settings(path) and (is_wanted(path, config) or is_near_miss(path, config))
    if may_be_settings and _holds_settings(decode(path, data)[0].text):
        message = f"These are settings for sr, but it reads them only from `{CONFIG_FILE}`, so none of them applies."
        cure = f"Name it `{CONFIG_FILE}`, at the top of the project. If there is one already, move them into that."
        return Unreadable(_RULE, message, cure)
    if not is_near_miss(path, config) or not _holds_content(path, data, config):
        return None
    name = re.sub(rf"{_ENDING}\Z", ".yaml", posixpath.basename(path), flags=re.I)
    if is_in_story(path, config):
        message, cure = "This is in sr's format, but its name does not end in `.yaml`", f"Rename it `{name}`."
    else:
        message, cure = f"This is in sr's format, but is not in {config.content}/", "Move it there."
    return Unreadable(_RULE, f"{message}, so it is not read.", f"{cure} {_OR_EXCLUDE}")


def _holds_settings(text: str) -> bool:
    """Return whether at least half of the keys at the top are sr.yaml's. `sr` is also the code of Serbian."""
    keys = set(patterns.TOP_KEY.findall(text) or patterns.ANY_KEY.findall(text))
    return 2 * len(keys & config_validator().root.properties.keys()) >= len(keys) > 0


def _holds_content(path: str, data: bytes, config: Config) -> bool:
    reading = read_file(path, data, config)
    if not is_in_story(path, config):  # a scenario may stand anywhere
        return any(isinstance(each, dict) and any(map(each.get, SECTIONS)) for each in reading.documents)
    return not reading.is_foreign and bool(any(reading.documents) or reading.unread)


def without_strangers(files: Mapping[str, bytes | Unreadable], config: Config) -> dict[str, bytes | Unreadable]:
    """Return the files, less the near misses that turn out to be other people's."""
    looked_into = (path for path, data in files.items() if isinstance(data, bytes) and is_near_miss(path, config))
    strangers = {path for path in looked_into if not misnamed(path, files[path], config)}
    return {path: data for path, data in files.items() if path not in strangers}


def with_misnamed_translations(project: Project) -> Project:
    """Return the project with a problem and a placeholder for each translation that is not named for a language."""
    config = project.config
    paths = [
        path
        for path, file in project.production.items()
        if path != VOICE_LOCK and not language_of(path, config) and is_our_translation(file.text, project)
    ]
    if not paths:
        return project
    message = "This is a translation of the story, but its name is not a language's code and `.po`, so it is not read."
    cure = f"Name it as in `{translation_path('de', config)}` or `{translation_path('pt_BR', config)}`. {_OR_EXCLUDE}"
    return replace(
        project,
        files={**project.files, **{path: SourceFile(path, "", None) for path in paths}},
        production={path: file for path, file in project.production.items() if path not in paths},
        problems=(*project.problems, *(Problem(_RULE, Span(path, 0, 0), message, cure) for path in paths)),
        unread=(*project.unread, *(unopened(path)._replace(section=PRODUCTION) for path in paths)),
    )
