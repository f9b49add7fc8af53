"""A saved model: a folder with model.json and a safetensors file. Nothing in it is code."""

import shutil
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Literal

import safetensors.torch
import torch
import xxhash
from pydantic import BaseModel, ConfigDict, Field, ValidationError

import gaelib
from gaelib.data.encoding import Encoding
from gaelib.files import AnyPath, check_destination, damaged, replacing, write_text
from gaelib.methods import METHODS
from gaelib.methods.recipe import Recipe, validate
from gaelib.model import Model
from gaelib.nn.schema import Schema
from gaelib.runtime import seeded

MANIFEST = "model.json"


class Manifest(BaseModel):
    """docs/records.md describes each field."""

    model_config = ConfigDict(extra="forbid")

    format: Literal[1, 2] = 2
    gaelib: str
    method: str
    task: str
    preset: str
    seed: int
    overrides: dict[str, Any]
    source: str
    variant: str
    recipe: dict[str, Any]
    graph: Schema
    feature_names: list[str] | None
    encoding: Encoding | None = None
    weights: str = Field(pattern=r"^weights-[0-9a-f]{16}\.safetensors$")


def _weights_name(content: bytes) -> str:
    return f"weights-{xxhash.xxh3_64_hexdigest(content)}.safetensors"


def check_folder(folder: Path, inputs: Iterable[AnyPath | None] = ()) -> None:
    """Refuses a place where saving would fail, or overwrite something that is not a model."""
    if folder.exists() and not folder.is_dir():
        raise NotADirectoryError(f"Cannot save a model to {folder}: it is a file, not a folder.")
    manifest = check_destination(folder / MANIFEST, inputs)
    if manifest.exists() and b'"gaelib"' not in manifest.read_bytes():
        raise FileExistsError(f"Cannot save a model to {folder}: its {MANIFEST} is not gaelib's.")


def save(model: Model, folder: Path, **facts: Any) -> None:
    """The weights get a new name and the manifest switches to it, so a crash loses nothing."""
    check_folder(folder)
    tensors = {name: t.cpu().contiguous().clone() for name, t in model.state_dict().items()}
    content, recipe = safetensors.torch.save(tensors), model.recipe
    manifest = Manifest(
        gaelib=gaelib.__version__,
        method=recipe.method,
        preset=recipe.preset,
        source=recipe.source,
        variant=recipe.variant,
        recipe=recipe.settings.model_dump(mode="json"),
        graph=model.schema,
        weights=_weights_name(content),
        **facts,
    )
    with replacing(folder / manifest.weights) as scratch:
        if (folder / MANIFEST).exists():  # a private model stays private under the new name
            shutil.copymode(folder / MANIFEST, scratch)
        scratch.write_bytes(content)
    write_text(folder / MANIFEST, manifest.model_dump_json(indent=1) + "\n")
    for old in folder.glob(f"weights-{'[0-9a-f]' * 16}.safetensors"):
        if old.name != manifest.weights:
            old.unlink()


def load(folder: Path) -> tuple[Model, Manifest]:
    path = folder / MANIFEST
    if not path.is_file():
        raise FileNotFoundError(f"There is no saved model at {folder}: {MANIFEST} is missing.")
    try:
        manifest = Manifest.model_validate_json(path.read_bytes())
    except ValidationError as error:
        raise damaged(path, error) from None
    if manifest.method not in METHODS:
        raise ValueError(
            f"{path} needs the method {manifest.method!r}, and loading imports no code. "
            "Register it under that name first, or name it with --method."
        )
    weights = folder / manifest.weights
    if not weights.is_file() or _weights_name(content := weights.read_bytes()) != weights.name:
        raise ValueError(f"{weights} is missing or damaged.")
    try:
        built_in = manifest.method in METHODS.built_in
        name = manifest.method if built_in else METHODS.find(manifest.method)
        settings = validate(name, manifest.recipe, from_file=True)
        recipe = Recipe(name, manifest.preset, manifest.source, manifest.variant, settings)
        with seeded(0, torch.device("cpu")):
            model = Model(recipe, manifest.graph)
        _restore(model, safetensors.torch.load(content), manifest.format)
    except (ValueError, RuntimeError, safetensors.SafetensorError) as error:
        reason = " ".join(str(error).split())[:300]
        raise ValueError(f"Cannot build the model that {path} describes: {reason}") from None
    return model.eval(), manifest


def _restore(model: Model, tensors: dict[str, torch.Tensor], saved_format: int) -> None:
    """An empty buffer holds a fact of the training graph, and takes the size that was saved.

    Format 1 has none of these. They stay empty, and each graph's own statistics serve instead.
    """
    for name, buffer in model.named_buffers():
        if not buffer.numel() and name in tensors:
            buffer.resize_(tensors[name].shape)
        elif not buffer.numel() and saved_format == 1:
            tensors[name] = buffer
    model.load_state_dict(tensors)
