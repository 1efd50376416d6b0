/**
 * Stores the API key until the tab closes. The key is sent only in the Authorization header, never in a cookie, which
 * prevents cross-site request forgery.
 */
export const apiKeyStore = {
  get: () => sessionStorage.getItem("key"),
  set: (apiKey) => sessionStorage.setItem("key", apiKey),
  clear: () => sessionStorage.removeItem("key"),
};

/** An expected failure with a message for the user, in the shape of the API's RFC 9457 problem details. */
export class ProblemError extends Error {
  constructor({ status, detail, causes }) {
    super(detail);
    this.status = status;
    this.causes = causes ?? [detail];
  }
}

/** Template tag that builds a relative URL under v1, percent-encoding each interpolated value. */
export const buildApiUrl = (strings, ...values) =>
  "v1" + String.raw({ raw: strings }, ...values.map(encodeURIComponent));

/** Builds a query string, including the "?". Parameters with falsy values are omitted. */
export const buildQuery = (parameters) =>
  "?" + new URLSearchParams(Object.entries(parameters).filter(([, value]) => value));

/**
 * Sends an authenticated request. A body other than a Blob or FormData is sent as JSON. Returns the parsed body of a
 * JSON response, and a Blob for any other. Throws ProblemError on a network failure or an error status.
 */
export async function sendRequest(method, url, body, apiKey = apiKeyStore.get()) {
  const headers = { Authorization: `Bearer ${apiKey}` };
  if (body instanceof Blob) {
    headers["Content-Type"] = "application/octet-stream";
  } else if (body && !(body instanceof FormData)) {
    headers["Content-Type"] = "application/json";
    body = JSON.stringify(body);
  }
  const response = await fetch(url.replace(/^\//, ""), { method, headers, body }).catch(() => {
    throw new ProblemError({ detail: "Cannot connect to the Polyview service. Check that it is running." });
  });
  if (!response.ok) {
    throw new ProblemError(
      await response.json().catch(() => ({ detail: `The service returned HTTP status ${response.status}.` })),
    );
  }
  return response.headers.get("Content-Type")?.startsWith("application/json") ? response.json() : response.blob();
}

export const sendGet = (url) => sendRequest("GET", url);
export const sendPost = (url, body) => sendRequest("POST", url, body);
export const sendDelete = (url) => sendRequest("DELETE", url);

/** Fetches every page of a paginated list, and returns the concatenated items. */
export async function fetchAllItems(url, pageToken) {
  const { items, nextPageToken } = await sendGet(url + buildQuery({ pageSize: 1000, pageToken }));
  return nextPageToken ? [...items, ...(await fetchAllItems(url, nextPageToken))] : items;
}
