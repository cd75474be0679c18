"""Zip archives: Inspect's `.eval` logs and Excel workbooks."""

import zipfile
import zlib
from copy import copy
from typing import IO

from review_app import limits
from review_app.intake.files.source import Source

_ZSTD = 93
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, ValueError, RuntimeError)


class Archive(zipfile.ZipFile):
    """A zip file whose members are never unpacked beyond the sizes that they declare."""

    def __init__(self, source: Source) -> None:
        self.source = source
        try:
            super().__init__(source.path)
        except _DAMAGE:
            raise source.error("the archive is damaged or cut off") from None

    def require_unpacked_size(self, limit: int) -> None:
        """Refuse the archive if its members together declare more than `limit` bytes."""
        if sum(member.file_size for member in self.infolist()) > limit:
            raise self.source.past_limit("it unpacks to", limits.in_words(limit))

    def unpack(self, name: str, limit: int) -> bytes:
        """Return a member of at most `limit` bytes. Of two members with one name, the last counts."""
        from zstandard import ZstdError

        member = self.getinfo(name)
        if member.file_size > limit:
            raise self.source.past_limit(f"its member {name} unpacks to", limits.in_words(limit))
        try:
            with self._stream(member) as stream:
                content = stream.read(member.file_size + 1)
            if zlib.crc32(content) != member.CRC:
                raise ValueError("its size or checksum is not what the archive declares")
        except (*_DAMAGE, ZstdError) as error:
            raise self.source.error(f"its member {name} cannot be unpacked: {error}") from None
        return content

    def _stream(self, member: zipfile.ZipInfo) -> IO[bytes]:
        from zstandard import ZstdDecompressor

        if member.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            return self.open(member)
        if member.compress_type != _ZSTD:
            raise ValueError("it is packed with neither deflate nor zstd")
        # Even where zipfile knows zstd, it reads only one frame. So it is asked for the packed bytes.
        packed = copy(member)
        packed.compress_type, packed.file_size = zipfile.ZIP_STORED, member.compress_size
        del packed.CRC
        return ZstdDecompressor().stream_reader(self.open(packed), read_across_frames=True)
