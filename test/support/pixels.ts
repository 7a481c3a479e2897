/** Decodes a picture in a blank tab of the same browser, and gives its size and the colours at some points. */
export async function inspectPicture(context, bytes, points = []) {
  return inBlankTab(
    context,
    async ([base64, at]) => {
      const picture = await createImageBitmap(new Blob([Uint8Array.fromBase64(base64)]));
      const canvas = new OffscreenCanvas(picture.width, picture.height).getContext('2d');
      canvas.drawImage(picture, 0, 0);
      const colours = at.map(([x, y]) => [...canvas.getImageData(x, y, 1, 1).data.slice(0, 3)]);
      return { width: picture.width, height: picture.height, colours };
    },
    [bytes.toString('base64'), points],
  );
}

/** The share of pixels that differ visibly between two pictures. */
export async function difference(context, first, second) {
  return inBlankTab(
    context,
    async (both) => {
      const pictures = await Promise.all(
        both.map((base64) => createImageBitmap(new Blob([Uint8Array.fromBase64(base64)]))),
      );
      const { width, height } = pictures[0];
      const [a, b] = pictures.map((picture) => {
        const canvas = new OffscreenCanvas(width, height).getContext('2d');
        canvas.drawImage(picture, 0, 0);
        return canvas.getImageData(0, 0, width, height).data;
      });
      let differing = 0;
      for (let i = 0; i < a.length; i += 4)
        if ([0, 1, 2].some((channel) => Math.abs(a[i + channel] - b[i + channel]) > 48)) differing++;
      return differing / (width * height);
    },
    [first.toString('base64'), second.toString('base64')],
  );
}

async function inBlankTab(context, work, input) {
  const tab = await context.newPage();
  try {
    return await tab.evaluate(work, input);
  } finally {
    await tab.close();
  }
}
