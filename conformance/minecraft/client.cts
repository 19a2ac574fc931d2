// Usage: node client.cjs PORT
import assert = require('node:assert/strict');
import minecraft = require('minecraft-protocol');

const server = { host: '127.0.0.1', port: Number(process.argv[2]), version: '1.20.1' };

async function ping(): Promise<void> {
  const status = (await minecraft.ping({ ...server })) as minecraft.NewPingResult;
  assert.deepEqual(status.version, { name: '1.20.1', protocol: 763 });
  // The client also settles for no answer to its ping, but then has no latency.
  assert.equal(typeof status.latency, 'number');
  console.log('pinged');
}

async function logIn(username: string): Promise<void> {
  const client = minecraft.createClient({ ...server, username, auth: 'offline' });
  const names: string[] = [];
  const fields: Record<string, unknown> = {};
  client.on('packet', (packet: object, { state, name }) => {
    names.push(`${state} ${name}`);
    Object.assign(fields, packet);
  });
  await new Promise((resolve, reject) => client.on('end', resolve).on('error', reject));

  assert.deepEqual(names, ['login encryption_begin', 'login compress', 'login success', 'play kick_disconnect']);
  assert.equal(fields.threshold, 256);
  assert.equal(fields.username, username);
  const { text } = JSON.parse(String(fields.reason)) as { text: string };
  assert.ok(text.includes(username) && Buffer.byteLength(text) > 256, text);
  console.log(`${username} logged in, and read a goodbye of ${Buffer.byteLength(text)} bytes`);
}

async function main(): Promise<void> {
  await ping();
  await Promise.all(['A', 'Madeline', 'Sixteen_letters_', '喵"喵'].map(logIn));
}

// A failure is an unhandled rejection, which ends Node with an error.
void main();
