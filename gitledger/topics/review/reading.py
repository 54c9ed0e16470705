"""Reading patches from git, within the limits of a review."""

from collections.abc import Sequence

from gitledger.git.blobs import BlobPair, diff_blobs, find_missing_blobs
from gitledger.git.records import TreeDifference
from gitledger.git.sealed import SealedGit
from gitledger.topics.files.languages import is_code
from gitledger.topics.review.gaps import Gap, Gaps
from gitledger.topics.review.patches import ParsedPatch

MOST_BYTES_OF_PATCHES = 1 << 26


def read_patches(git: SealedGit, files: Sequence[tuple[str, BlobPair]]) -> list[ParsedPatch | Gap]:
    """Return each file's patch, or the reason why there is none. Earlier files use up the size limit first."""
    missing = find_missing_blobs(git, {blob for _, pair in files for blob in pair if blob})
    texts: dict[BlobPair, bytes | Gap] = {pair: Gap.MISSING for _, pair in files if not missing.isdisjoint(pair)}
    pairs, bytes_left = list(dict.fromkeys(pair for _, pair in files if pair not in texts)), MOST_BYTES_OF_PATCHES
    for pair, diff in diff_blobs(git, pairs, with_text=True, with_context=True, most_bytes=bytes_left):
        fits = len(diff.text) <= bytes_left and bool(diff.text or not diff.hunks)
        texts[pair] = diff.text if fits else Gap.TOO_LARGE
        bytes_left -= len(diff.text) * fits
    found = ((path, texts.get(pair, Gap.BINARY)) for path, pair in files)
    return [text if isinstance(text, Gap) else ParsedPatch(path, text) for path, text in found]


def read_change(
    git: SealedGit, entries: Sequence[TreeDifference], gaps: Gaps
) -> tuple[dict[str, ParsedPatch], set[str]]:
    """Return the patches of a change by path, and the paths of its binary files.

    A binary file is not noted as a gap here, because it is one only if an earlier fix changed it.
    """
    files = sorted((each for each in entries if not each.is_submodule), key=lambda each: not is_code(each.path))
    read = read_patches(git, [(each.path, (each.old_blob, each.blob)) for each in files])
    patches, binary_files = {}, set()
    for each, patch in zip(files, read, strict=True):
        if isinstance(patch, ParsedPatch):
            patches[each.path] = patch
        elif patch is Gap.BINARY:
            binary_files.add(each.path)
        else:
            gaps.add(patch, each.path)
    return patches, binary_files
