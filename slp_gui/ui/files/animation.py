"""A run as an animated GIF."""

from pathlib import Path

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


def _write(path: Path, images: list[QImage], watch: Watch) -> None:
    from PIL import Image

    frames = []
    for number, image in enumerate(images):
        watch(number / len(images))
        size, pixels = (image.width(), image.height()), bytes(image.constBits())
        frame = Image.frombytes("RGB", size, pixels, "raw", "BGRX", image.bytesPerLine())
        frames.append(frame.quantize(method=Image.Quantize.FASTOCTREE))
    durations = [min(_RUN_MS // len(frames), _SLOWEST_MS)] * (len(frames) - 1) + [_REST_MS]
    with replacing(path) as stream:
        frames[0].save(
            stream, "GIF", save_all=True, append_images=frames[1:], duration=durations, loop=0
        )


def _settle(player: Player, figure: Figure, dialog: QProgressDialog) -> bool:
    """Wait until the figure shows what was asked for. False if the user cancels."""
    loop, timer = QEventLoop(), QTimer(interval=4)
    timer.timeout.connect(loop.quit)
    timer.start()
    while not dialog.wasCanceled():
        loop.exec()
        if (
            player.settled
            and not (player.playing or player.catching_up)
            and not any(w.busy for w in figure.findChildren(Worker))
        ):
            return True
    return False


def export_animation(player: Player, figure: Figure) -> None:
    """The whole run on the timeline's scale. One that is unfinished is trained to its end first."""
    path = choose_target(figure, "run", {".gif": "Animated GIF"})
    if path is None:
        return
    dialog, position, images = (
        progress_dialog(figure, "Filming the run", _FRAMES),
        player.frame.step,
        [],
    )
    dialog.show()
    player.skip_to_end()
    if _settle(player, figure, dialog):
        steps = sorted({step_at(share, player.frame.step) for share in np.linspace(0, 1, _FRAMES)})
        dialog.setMaximum(len(steps))
        for step in steps:
            player.seek(step)
            if not _settle(player, figure, dialog):
                break
            images.append(figure.grab().toImage().convertToFormat(QImage.Format.Format_RGB32))
            dialog.setValue(len(images))
    cancelled = dialog.wasCanceled()
    dialog.hide()
    dialog.deleteLater()
    player.seek(position)
    if not cancelled:
        wait_for(figure, f"Saving {path.name}", lambda watch: _write(path, images, watch))
