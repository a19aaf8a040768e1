// The parts of the plugin that bring commands and stops of their own.

import { adjudication } from "./views/adjudication.js";
import { byName } from "./views/byname.js";

/**
 * @import { Context, Group } from "./commands.js"
 * @import { Child } from "./dom.js"
 * @import { Plugin } from "./main.js"
 * @import { Review, Stop } from "./document/review.js"
 * @typedef {object} Extension
 * @property {(context: Context) => Group[]} [commands] A group joins the one of its name, or else is a new one. Where
 *   two commands that both apply have one key, the extension's wins.
 * @property {(review: Review) => Stop[]} [stops] places that the arrows visit among the suggestions
 * @property {(review: Review) => Child[] | undefined} [line] what the bar says of the focus, instead of its own line
 */

/** @type {((plugin: Plugin) => Extension)[]} each is called once, when the page starts */
export const EXTENSIONS = [adjudication, byName];
