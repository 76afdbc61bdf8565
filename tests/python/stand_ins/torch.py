from contextlib import nullcontext
from types import SimpleNamespace

import device

Tensor = device.Array
from_dlpack = device.from_dlpack
inference_mode = nullcontext

cuda = SimpleNamespace(
    device_count=lambda: device.COUNT,
    get_device_properties=lambda _: SimpleNamespace(name=device.NAME, total_memory=device.BYTES),
    set_device=lambda index: None,
    synchronize=device.synchronize,
)
