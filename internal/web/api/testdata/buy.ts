// Buys a ticket through the client that oazapfts has generated beside this file, and prints it.

import { ok } from "@oazapfts/runtime";
import * as usher from "./client.js";

declare const process: { argv: string[] };
const [url, key] = process.argv.slice(2);
usher.defaults.baseUrl = url;
const bearer = (secret: string) => ({ headers: { Authorization: `Bearer ${secret}` } });

const shows = await ok(usher.searchShows());
const session = await usher.createSession({});
if (session.status !== 201 || !("token" in session.data)) throw new Error(`no token: ${session.status}`);
const buyer = bearer(session.data.token);

const held = await ok(usher.createBooking(shows.items[0].id, { seats: ["B2"] }, { idempotencyKey: "tap-1" }, buyer));
const lost = await usher.createBooking(shows.items[0].id, { seats: ["B2"] }, {}, bearer(key));
const payment = { id: "pay-1", status: "success", amount: held.total } as const;
const paid = await ok(usher.confirmBooking(held.id, { payment }, {}, bearer(key)));
const tickets = await ok(usher.listTickets(held.id, {}, buyer));

console.log(paid.status, tickets.items[0].seat, lost.status);
