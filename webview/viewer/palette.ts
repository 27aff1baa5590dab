// Colours of what is drawn over an image. They do not follow the theme, since the image does not.

const siteColours = ['#ffb000', '#3fd0ff', '#7be07b', '#ff7eb6', '#c5a3ff', '#ff8a4c'];

export const markColours = { outside: '#ff5a5a', picked: '#ffffff', halo: '#000000cc', grid: '#80808066' };

export const channelColours = ['#f0625d', '#3fb45f', '#4c94f0', '#a0a0a0'];

export function siteColour(site: number): string {
  return siteColours[site % siteColours.length]!;
}
