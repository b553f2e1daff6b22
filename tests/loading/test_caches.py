import gc
import weakref

from settled_reach_cli.loading.loader import Loader, load_project
from settled_reach_cli.loading.positions import mentions, tree_of


def files(count):
    return {f"content/{n}.yaml": f"facts: [{{id: world.f{n}, description: A.}}]".encode() for n in range(count)}


def test_an_unchanged_file_keeps_its_tree_and_a_changed_one_does_not():
    loader = Loader()
    before = loader.load(files(2))
    same, old = tree_of(before, "content/0.yaml"), tree_of(before, "content/1.yaml")
    after = loader.load(files(2) | {"content/1.yaml": b"facts: []"})
    assert tree_of(after, "content/0.yaml") is same
    assert tree_of(after, "content/1.yaml") is not old


def test_only_the_latest_files_keep_their_trees():
    project = load_project(files(100))
    trees = {path: tree_of(project, path) for path in project.files}
    first, *_, last = trees
    assert tree_of(project, last) is trees[last]
    assert tree_of(project, first) is not trees[first]


def test_nothing_keeps_a_project_or_its_files_alive():
    project = load_project(files(1))
    assert mentions(project, "content/0.yaml")
    assert tree_of(project, "content/0.yaml").documents
    references = [weakref.ref(project), weakref.ref(project.files["content/0.yaml"])]
    del project
    gc.collect()
    assert [each() for each in references] == [None, None]
