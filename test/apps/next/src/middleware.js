import { NextResponse } from 'next/server';

// Sends whatever it does not know to the first page, as a login check would.
export default function middleware({ nextUrl, url }) {
  const known = nextUrl.pathname === '/' || nextUrl.pathname.startsWith('/_next');
  return known ? NextResponse.next() : NextResponse.redirect(new URL('/shop', url));
}
