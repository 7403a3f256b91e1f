'use strict';

/** A failure that the user can put right, and that needs no stack. */
class ToolError extends Error {}

module.exports = { ToolError };
