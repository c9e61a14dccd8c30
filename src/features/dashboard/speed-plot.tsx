import { clsx } from "clsx";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import { formatSpeed } from "../../i18n/format.ts";

/** From zero to the peak, so that a steady speed looks steady. */
export function SpeedPlot({ speeds, live }: { speeds: number[]; live: boolean }): ReactNode {
  const { t } = useTranslation();
  const peak = Math.max(...speeds);
  if (speeds.length < 2 || peak <= 0) return null;
  const last = speeds.length - 1;
  const points = speeds.map((speed, index) => `${index},${1 - speed / peak}`).join(" ");
  return (
    <svg
      role="img"
      aria-label={t("overview.speedPlot", { count: speeds.length, peak: formatSpeed(peak) })}
      viewBox={`0 0 ${last} 1`}
      preserveAspectRatio="none"
      className={clsx("size-full overflow-visible", live ? "text-accent" : "text-faint")}
    >
      <polygon points={`0,1 ${points} ${last},1`} className="fill-current opacity-12" />
      <polyline
        points={points}
        fill="none"
        stroke="currentColor"
        strokeWidth="1.5"
        strokeLinejoin="round"
        vectorEffect="non-scaling-stroke"
      />
    </svg>
  );
}
