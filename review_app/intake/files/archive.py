"""Zip archives, read without trusting the sizes that they declare."""

import struct
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager

from review_app import limits
from review_app.intake.files.source import Source

_ZSTD = 93
_CHUNK = 2**20
_LOCAL_HEADER = struct.Struct("<26xHH")
_DAMAGE = (zipfile.BadZipFile, zlib.error, struct.error, EOFError, OSError, ValueError, RuntimeError)


class Archive:
    def __init__(self, source: Source, zipped: zipfile.ZipFile) -> None:
        self.source, self._zipped = source, zipped
        # Inspect appends a sample again when it is retried: of two members with one name, the last counts.
        self.members = {member.filename: member for member in zipped.infolist()}

    def require_unpacked_size(self, limit: int) -> None:
        if sum(member.file_size for member in self.members.values()) > limit:
            raise self.source.error(f"it unpacks to more than {limits.in_words(limit)}, the limit")

    def read(self, name: str) -> bytes:
        if self.members[name].file_size > limits.MAX_WHOLE_FILE_BYTES:
            most = limits.in_words(limits.MAX_WHOLE_FILE_BYTES)
            raise self.source.error(f"its member {name} unpacks to more than {most}, the limit")
        return b"".join(self.chunks(name))

    def chunks(self, name: str) -> Iterator[bytes]:
        member = self.members[name]
        try:
            if member.compress_type == _ZSTD:
                yield from self._zstd_chunks(member)
            elif member.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                with self._zipped.open(member) as stream:
                    while chunk := stream.read(_CHUNK):
                        yield chunk
            else:
                raise ValueError("it is packed with neither deflate nor zstd")
        except _DAMAGE as error:
            raise self.source.error(f"its member {name} cannot be unpacked: {error}") from None

    def _zstd_chunks(self, member: zipfile.ZipInfo) -> Iterator[bytes]:
        """zipfile reads zstd only from Python 3.14."""
        import zstandard

        with self.source.path.open("rb") as file:
            file.seek(member.header_offset)
            file.seek(sum(_LOCAL_HEADER.unpack(file.read(_LOCAL_HEADER.size))), 1)
            packed = file.read(min(member.compress_size, limits.MAX_WHOLE_FILE_BYTES))
        size = checksum = 0
        try:
            with zstandard.ZstdDecompressor().stream_reader(packed, read_across_frames=True) as stream:
                while size <= member.file_size and (chunk := stream.read(_CHUNK)):
                    size, checksum = size + len(chunk), zlib.crc32(chunk, checksum)
                    yield chunk
        except zstandard.ZstdError as error:
            raise ValueError(str(error)) from None
        if (size, checksum) != (member.file_size, member.CRC):
            raise ValueError("its size or checksum is not what the archive declares")


@contextmanager
def open_archive(source: Source) -> Iterator[Archive]:
    try:
        zipped = zipfile.ZipFile(source.path)
    except _DAMAGE:
        raise source.error("the archive is damaged or cut off") from None
    with zipped:
        yield Archive(source, zipped)
