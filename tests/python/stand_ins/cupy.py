from types import SimpleNamespace

import device

ndarray = device.Array
from_dlpack = device.from_dlpack
asnumpy = device.Array.cpu
ascontiguousarray = device.Array.contiguous


def asarray(array):
    return device.Array(array.copy())


cuda = SimpleNamespace(
    is_available=lambda: device.COUNT > 0,
    Device=lambda index: SimpleNamespace(use=lambda: None),
    runtime=SimpleNamespace(
        getDeviceCount=lambda: device.COUNT,
        getDeviceProperties=lambda _: {
            "name": device.NAME.encode(),
            "totalGlobalMem": device.BYTES,
        },
        deviceSynchronize=device.synchronize,
    ),
)
