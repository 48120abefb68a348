import pytest

from kubectl_capi_version.model.version import Version


@pytest.mark.parametrize(
    ("typed", "written"),
    [
        ("1.30.2", "v1.30.2"),
        (" V1.30.2 ", "v1.30.2"),
        ("1.31", "v1.31"),
        ("v1.30.4+rke2r1", "v1.30.4+rke2r1"),
        ("1.36.3-eks-cb19647", "v1.36.3-eks-cb19647"),
    ],
)
def test_the_v_is_optional_and_always_written(typed, written):
    assert str(Version.typed(typed)) == written


@pytest.mark.parametrize(
    "text",
    ["", "v", "1", "latest", "v1.030.2", "1.30.", "1.30.2.1", "vv1.30.2", "1.30-rc", "1.3\u0660"],
)
def test_what_is_not_semver_is_refused(text):
    with pytest.raises(ValueError):
        Version.typed(text)


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("v1.30.2", "v1.30.2-eks-cb19647", True),
        ("v1.33.1+k0s.0", "v1.33.1+k0s", True),
        ("v1.30", "v1.30.4", True),
        ("v1.30.2", "v1.30.3", False),
        ("v1.31.0-rc.1", "v1.31.0", False),
    ],
)
def test_the_same_release_need_not_be_the_same_string(one, other, same):
    assert Version.parse(one) != Version.parse(other)
    assert Version.parse(one).same_release(Version.parse(other)) is same


def test_order_is_by_number_and_ignores_the_suffix():
    assert Version.parse("v1.9.9") < Version.parse("v1.10.0")
    assert not Version.parse("v1.30.2-gke.1") < Version.parse("v1.30.2")
