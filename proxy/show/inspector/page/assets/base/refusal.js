/** A request that was understood and turned down. The message is for the user. */
export class Refusal extends Error {}
