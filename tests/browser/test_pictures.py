"""The script that makes the manual's pictures still fits the pages."""

from PIL import Image

from tests.pictures import make_pictures
from tests.support.needs import ROOT


def sizes(folder):
    def size_of(file):
        with Image.open(file) as picture:
            return picture.size

    return {file.name: size_of(file) for file in folder.glob("*.png")}


def test_the_script_makes_every_picture_of_the_manual(browser, tmp_path):
    make_pictures(tmp_path, browser)
    assert sizes(tmp_path) == sizes(ROOT / "docs") != {}
