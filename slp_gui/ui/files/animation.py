"""A run as an animated GIF."""

from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QProgressDialog

from slp_gui.core.errors import Watch
from slp_gui.core.learning.timescale import step_at
from slp_gui.data.files import replacing
from slp_gui.ui.files.dialogs import choose_target, progress_dialog, wait_for
from slp_gui.ui.files.pictures import Figure
from slp_gui.ui.playback.player import Player
from slp_gui.ui.worker import Worker

_FRAMES = 60
_RUN_MS, _SLOWEST_MS, _REST_MS = 5_000, 500, 2_000


def _in_few_colours(image: QImage, _watch: Watch) -> Any:
    """A quarter of the memory, which matters at slide size."""
    from PIL import Image

    size, pixels = (image.width(), image.height()), bytes(image.constBits())
    frame = Image.frombytes("RGB", size, pixels, "raw", "BGRX", image.bytesPerLine())
    return frame.quantize(method=Image.Quantize.FASTOCTREE)


def _write(path: Path, frames: list[Any], _watch: Watch) -> None:
    durations = [min(_RUN_MS // len(frames), _SLOWEST_MS)] * (len(frames) - 1) + [_REST_MS]
    with replacing(path) as stream:
        frames[0].save(
            stream, "GIF", save_all=True, append_images=frames[1:], duration=durations, loop=0
        )


def _settle(player: Player, workers: list[Worker], dialog: QProgressDialog) -> bool:
    """Wait until the figure shows what was asked for. False if the user cancels."""
    loop, timer = QEventLoop(), QTimer(interval=4)
    timer.timeout.connect(loop.quit)
    timer.start()
    while not dialog.wasCanceled():
        loop.exec()
        working = player.playing or player.catching_up or any(worker.busy for worker in workers)
        if player.settled and not working:
            return True
    return False


def _film(
    player: Player, figure: Figure, dialog: QProgressDialog, developer: Worker
) -> list[Any] | None:
    workers, frames = [*figure.findChildren(Worker), developer], list[Any]()
    player.skip_to_end()
    if not _settle(player, workers, dialog):
        return None
    steps = sorted({step_at(share, player.frame.step) for share in np.linspace(0, 1, _FRAMES)})
    dialog.setMaximum(len(steps))
    for step in steps:
        player.seek(step)
        if not _settle(player, workers, dialog):
            return None
        developer.submit(partial(_in_few_colours, figure.image(for_film=True)), frames.append)
        dialog.setValue(len(frames))
    return frames if _settle(player, workers, dialog) else None


def export_animation(player: Player, figure: Figure) -> None:
    """The whole run on the timeline's scale. One that is unfinished is trained to its end first."""
    path = choose_target(figure, "run", {".gif": "Animated GIF"})
    if path is None:
        return
    dialog, position = progress_dialog(figure, "Filming the run", _FRAMES), player.frame.step
    developer = Worker(dialog)
    dialog.show()
    frames = _film(player, figure, dialog, developer)
    developer.close()
    dialog.hide()
    dialog.deleteLater()
    player.seek(position)
    if frames:
        wait_for(figure, f"Saving {path.name}", partial(_write, path, frames))
