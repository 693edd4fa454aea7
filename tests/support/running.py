"""A plain run, written out by hand, for tests of compare to vary."""

import play

START = play.Pose(0x01100100, 10, 10, 0.005)
START_COST = 0.567  # metres that retail's start leaves a runner behind


def after(seconds, rate=1.0):
    return START.moved(1j * (4 * rate * seconds - START_COST))


def echoed(messages, delay=0.01):
    echoes = [play.update_position(each.t + delay, each.pose, number + 1)
              for number, each in enumerate(messages) if each.is_report]
    return play.in_order(messages + echoes)


def a_run(seconds=6, rate=1.0, relayed=None):
    """Northwards from t = 5, with a report each second."""
    return [play.entering(), play.keys(1, START),
            play.keys(5, START, hold="Run", forward="WalkForward"),
            play.running(5.001, relayed or rate),
            *(play.position(5 + second, after(second, rate)) for second in range(1, seconds + 1))]
