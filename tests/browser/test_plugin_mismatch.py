"""A Brat that lacks what the plugin hooks into."""

from playwright.sync_api import expect

from tests.browser.plugin_site import Desk


def test_a_page_that_the_plugin_cannot_hook_into_says_so(browser, plugin_site):
    def rename_button(route):
        response = route.fetch()
        route.fulfill(response=response, body=response.text().replace('id="auth_button"', 'id="account_button"'))

    with browser.new_context(locale="en") as context:
        desk = Desk(context.new_page(), *plugin_site)
        desk.sign_in()
        desk.page.route("**/index.xhtml", rename_button)
        desk.page.goto(f"{desk.url}index.xhtml")
        expect(desk.page.locator("#assist-failure")).to_contain_text("Brat's page has no #auth_button")
