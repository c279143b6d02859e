"""What a phone keeps, and what makes room."""

from onedie.phone.http.cookies import MAX_GROUPS
from tests.support.api import new_key


def test_cookies_are_secure_where_the_page_is(phone):
    for scheme, is_secure in (("http", False), ("https", True)):
        headers = {"X-Forwarded-Proto": scheme}
        reply = phone.post("/new/runs", data={"once": new_key()}, headers=headers)
        assert ("; secure" in reply.headers["set-cookie"].lower()) == is_secure


def test_groups_that_a_phone_only_plays_in_make_room_and_its_keys_never_do(phone):
    own = phone.group()
    phone.post(f"/phone/group/{own.id}/join", json={"key": own.key})
    for _ in range(MAX_GROUPS + 1):
        phone.get(f"/group/{phone.group().id}/start")
    assert phone.cookies[f"http_onedie_group_{own.id}"].endswith(own.key)
    assert sum(name.startswith("http_onedie_group_") for name in phone.cookies) == MAX_GROUPS + 1
