"""Small C3D files, packed field by field as the C3D User Guide lays them out."""

import struct

import numpy as np

PROCESSORS = {"intel": 84, "dec": 85, "mips": 86}


def c3d_bytes(points, parameters, *, analog=None, processor="intel", scale=-1.0, first=1, header_events=()):
    """`points` is (frames, points, 4) and `analog` (frames, samples, channels), as stored. 100 Hz."""
    order = ">" if processor == "mips" else "<"

    def words(values):
        return np.asarray(values).astype(np.int64).astype(f"{order}u2").tobytes()

    def reals(values):
        if processor != "dec":
            return np.asarray(values, f"{order}f4").tobytes()
        return (np.ravel(values) * 4).astype("<f4").view("<u2").reshape(-1, 2)[:, ::-1].tobytes()

    def entry(name, group, body):
        return struct.pack("bb", len(name), group) + name.encode() + words([len(body) + 3]) + body + b"\0"

    def value(items):
        if isinstance(items[0], str):
            width = max(map(len, items))
            return bytes([255, 2, width, len(items)]) + "".join(item.ljust(width) for item in items).encode()
        return (
            bytes([4, 1, len(items)]) + reals(items)
            if isinstance(items[0], float)
            else bytes([2, 1, len(items)]) + words(items)
        )

    groups = sorted({key.split(":")[0] for key in parameters})
    section = bytes([1, 80, 4, PROCESSORS[processor]])
    for key, items in parameters.items():  # Before their groups, which the format allows.
        group, name = key.split(":")
        section += entry(name, groups.index(group) + 1, value(items))
    section += b"".join(entry(group, -index - 1, b"") for index, group in enumerate(groups))

    n = len(points)
    analog = np.empty((n, 0, 0)) if analog is None else analog
    header = bytes([2, 80]) + words([points.shape[1], analog[0].size, first, min(first + n - 1, 65535), 0])
    header += reals([scale]) + words([6, analog.shape[1]]) + reals([100.0])
    header = header.ljust(298, b"\0") + words([12345, len(header_events), 0])
    header = (header + reals([time for _, time in header_events])).ljust(396, b"\0")
    header += "".join(name for name, _ in header_events).encode()
    rows = np.hstack([points.reshape(n, -1), analog.reshape(n, -1)])
    data = header.ljust(512, b"\0") + section.ljust(4 * 512, b"\0") + (reals if scale < 0 else words)(rows)
    return data + bytes(-len(data) % 512)
