/**
 * Goes before a person's token when the client cannot tell that a person is using it. What only people may do is
 * then refused as FORBIDDEN, with the act in words as `toConfirm`. As part of the token, it passes every door.
 */
export const UNCONFIRMED = 'unconfirmed:'
