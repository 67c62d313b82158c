// Types that follow from the generated ones.

import type { paths } from './openapi.js';

export interface Abortable {
  /** Stops the waiting. An action that has reached the service still runs. */
  signal?: AbortSignal;
}

/** A request's fields, less those that the method takes as arguments. */
export type Options<Body, Given extends keyof Body = never> = Omit<Body, Given> & Abortable;

type Json<Content> = { content: { 'application/json': Content } };
type ToolRoutes = {
  [
    Path in keyof paths as Path extends `/v1/sessions/{session_id}/${infer Name}` ? Exclude<Name, 'share'> : never
  ]: paths[Path]['post'];
};

export type ToolName = {
  [Name in keyof ToolRoutes]: ToolRoutes[Name] extends { requestBody?: Json<infer Body> }
    ? Body extends object
      ? Name
      : never
    : never;
}[keyof ToolRoutes];
export type BodyOf<Name extends ToolName> = ToolRoutes[Name] extends { requestBody?: Json<infer Body> } ? Body : never;
export type ReplyOf<Name extends ToolName> = ToolRoutes[Name] extends { responses: { 200: Json<infer Reply> } }
  ? Reply
  : never;

export type SessionFilters = NonNullable<paths['/v1/sessions']['get']['parameters']['query']>;
