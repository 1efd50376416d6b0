import { apiKeyStore, buildApiUrl, ProblemError, sendRequest } from "../api.js";
import { html, readFormFields, renderHeading } from "../ui.js";

/** Returns a rejection handler that rethrows errors, replacing the message of a 401 error with `detail`. */
const mapUnauthorizedError = (detail) => (error) => {
  throw error.status === 401 ? new ProblemError({ detail }) : error;
};

/** Shows the API key form. If the query parameter `once` has a single-use token, exchanges that token for a key. */
export async function showSignInPage(page, onSignedIn) {
  function completeSignIn(apiKey) {
    apiKeyStore.set(apiKey);
    onSignedIn();
  }

  const submitApiKey = page.createExclusiveHandler(async (event) => {
    const apiKey = readFormFields(event).key.trim();
    await sendRequest("GET", buildApiUrl`/caller`, undefined, apiKey).catch(
      mapUnauthorizedError("The API key is invalid, expired or revoked."),
    );
    completeSignIn(apiKey);
  });

  page.setContent(
    "Sign in",
    () =>
      html`<form class="card narrow" @submit=${submitApiKey}>
        ${renderHeading(
          "Sign in",
          html`The initial API key is in <code>~/.polyview/api-key</code>, unless it was set with
            <code>POLYVIEW_API_KEY</code>.`,
        )}
        <div class="row">
          <label class="wide"
            >API key <input name="key" type="password" required autocomplete="current-password" /></label
          ><button class="primary">Sign in</button>
        </div>
      </form>`,
  );
  page.element.querySelector("input").focus();

  const singleUseToken = page.queryParameters.get("once");
  if (singleUseToken) {
    history.replaceState(null, "", location.hash.split("?")[0]);
    // A sign-in link never replaces a stored key. Otherwise another site could substitute a key that it controls.
    if (apiKeyStore.get()) return onSignedIn();
    await page.createHandler(async () => {
      const { secret } = await sendRequest("POST", buildApiUrl`/caller/exchange`, undefined, singleUseToken).catch(
        mapUnauthorizedError(
          "The sign-in link was already used or has expired. Run 'polyview keys link' for a new link.",
        ),
      );
      completeSignIn(secret);
    })();
  }
}
