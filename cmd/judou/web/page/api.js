// Calls the JSON API. A request is { path, params, body, method }.

import { state } from './state.js';

/** Leaves out empty parameters, and repeats those that are lists. */
export function queryOf(params) {
  const pairs = Object.entries(params).flatMap(([name, value]) => [value].flat().map((one) => [name, one]));
  return String(new URLSearchParams(pairs.filter(([, value]) => value !== '' && value !== false && value != null)));
}

const addressOf = ({ path, params = {} }) => `api/${path}?${queryOf({ lang: state.lang, ...params })}`;

export async function send(request, signal) {
  let response;
  try {
    response = await fetch(addressOf(request), { method: request.method ?? (request.body == null ? 'GET' : 'POST'), body: request.body, signal });
  } catch (error) {
    throw signal?.aborted ? error : Object.assign(new Error(''), { code: 'stopped' });
  }
  if (response.ok) return response;
  const { code, error } = await response.json().catch(() => ({ error: response.statusText }));
  throw Object.assign(new Error(error), { code });
}

export const ask = async (request, signal) => (await send(request, signal)).json();
