// Looks for everything that running a kernel can use.
import { HostCompiler } from './cpu/host-compiler';
import { Builder, deviceCompilers } from './gpu/builder';
import { Driver, versionText } from './gpu/driver';
import { RunFailure, type RunnerSettings, type Survey } from './protocol';

function attempt<Found>(find: () => Found): Found | RunFailure {
  try {
    return find();
  } catch (error) {
    if (error instanceof RunFailure) return error;
    throw error;
  }
}

export function survey(settings: RunnerSettings): Survey {
  const driver = attempt(() => new Driver());
  const hasDriver = driver instanceof Driver;
  const builder = hasDriver
    ? attempt(() => new Builder(settings, driver.version, driver.device(settings.device).architecture))
    : driver;
  const host = attempt(() => new HostCompiler(settings));
  const describe = ({ name, path }: { name: string; path: string }): string => `${name} (${path})`;
  return {
    driver: hasDriver ? [`supports CUDA ${versionText(driver.version)}`] : [],
    gpus: (hasDriver ? driver.devices() : []).map(
      ({ name, architecture }, ordinal) => `${ordinal}: ${name} (compute capability ${(architecture / 10).toFixed(1)})`,
    ),
    nvrtc: Array.from(deviceCompilers(settings, 'nvrtc'), describe),
    nvcc: Array.from(deviceCompilers(settings, 'nvcc'), describe),
    hostCompiler: host instanceof HostCompiler ? [describe(host)] : [],
    obstacles: {
      gpu: builder instanceof RunFailure ? builder.message : undefined,
      cpu: host instanceof RunFailure ? host.message : undefined,
    },
  };
}
