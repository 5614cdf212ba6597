"""Writes BGZF, the blocked gzip of the SAM specification, as bgzip does."""

import io
import struct
import zlib

TEXT_BYTES_PER_BLOCK = 65280
LEVEL = 6

# A gzip header with one extra field, "BC", which holds the size of the block less one.
_HEADER = struct.Struct("<4BI2BH2sHH")
_TRAILER = struct.Struct("<II")


def _block(text: bytes) -> bytes:
    stream = zlib.compressobj(LEVEL, wbits=-zlib.MAX_WBITS)
    deflated = stream.compress(text) + stream.flush()
    size = _HEADER.size + len(deflated) + _TRAILER.size
    header = _HEADER.pack(31, 139, 8, 4, 0, 0, 255, 6, b"BC", 2, size - 1)
    return header + deflated + _TRAILER.pack(zlib.crc32(text), len(text))


END_MARKER = _block(b"")


def compress(text: bytes) -> bytes:
    """Whole blocks. A file is any number of these, then END_MARKER."""
    source = io.BytesIO(text)
    return b"".join(map(_block, iter(lambda: source.read(TEXT_BYTES_PER_BLOCK), b"")))
