"""What a user does in a tab. A view is hidden until its scripts have run, so each step waits."""


def follow(page, name):
    page.get_by_role("main").get_by_role("link", name=name, exact=True).click()


def click(page, name):
    page.get_by_role("main").get_by_role("button", name=name, exact=True).click()


def press(page, name):
    """Submit a form, and wait for the new result."""
    before = page.url
    click(page, name)
    page.wait_for_url(lambda url: url != before, wait_until="commit")
    page.wait_for_selector("#document, #result .error")
    assert not page.locator("#result .error").all_text_contents()


def download(page, name):
    with page.expect_download() as pending:
        follow(page, name)
    path = pending.value.path()
    # A stock Firefox saves it under its own name.
    return (
        path if path.exists() else path.with_name(pending.value.suggested_filename)
    ).read_bytes()


def column(page, heading):
    table = page.locator("table.rows", has=page.get_by_text(heading, exact=True)).first
    table.wait_for()
    number = table.locator("th").all_text_contents().index(heading) + 1
    return table.locator(f"tr:not(.note) td:nth-child({number})").all_text_contents()


def pasted(text, field="words"):
    return {field: "typed", f"{field}.text": text}
