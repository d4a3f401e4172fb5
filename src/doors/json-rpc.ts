/** JSON-RPC's code for an error that the server defines. */
export const SERVER_ERROR = -32000
