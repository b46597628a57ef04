"""What other people's code may rely on. Add to it, and take nothing away."""

import inspect

import mindgraph


def test_the_public_names_and_their_arguments():
    assert dir(mindgraph) == mindgraph.__all__ == ["MindGraph", "MindGraphError", "__version__"]
    methods = {
        name: " ".join(inspect.signature(method).parameters)
        for name, method in vars(mindgraph.MindGraph).items()
        if name == "__init__" or not name.startswith("_")
    }
    assert methods == {
        "__init__": "self profile",
        "remember": "self text project kind at replaces",
        "recall": "self query project as_of limit scope",
        "brief": "self project as_of",
        "import_paths": "self paths",
    }
