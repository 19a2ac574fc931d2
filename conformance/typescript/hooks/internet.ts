/** The sum of RFC 1071. */
export function internet(bytes: number[]): number {
  let sum = bytes.reduce((all, byte, index) => all + (index % 2 === 0 ? 256 * byte : byte), 0);
  while (sum > 0xffff) sum = (sum % 0x10000) + Math.floor(sum / 0x10000);
  return 0xffff - sum;
}
