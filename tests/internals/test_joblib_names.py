"""This fails if an upgrade of joblib breaks the private name that sagen uses."""

from fractions import Fraction

import joblib

from sagen.internals.joblib import send_with


class Parcel:
    pass


def test_joblibs_processes_are_sent_an_object_as_sagen_says():
    send_with(Parcel, lambda _: (Fraction, (1, 3)))
    assert joblib.Parallel(2)([joblib.delayed(str)(Parcel())]) == ["1/3"]
